"""Finding twins: propose pairs, align them, score their overlap, group them."""
