"""Sittings: two people draw prompted symbols on a real palm, and their takes are kept, corrected and shared."""
