"""The dialogs of `e` and `U`. Enter only ever does what they show at that moment."""
