"""What the table screen and the phones need beyond the games: pages, cameras, seating and HTTPS."""
