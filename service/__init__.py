"""HTTP, WebSockets and the web pages."""
