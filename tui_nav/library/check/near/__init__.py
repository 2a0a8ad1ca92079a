"""Near duplicates: propose pairs, compare their pixels, and group them."""
