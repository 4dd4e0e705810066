"""Reading a printed card from a photo: views -> marks -> numbers and groups of marks -> traced symbols."""
