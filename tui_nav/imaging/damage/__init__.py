"""Evidence that a file is damaged, one module a container.

People remove the files that are called broken, so a decoder's failure is never enough: decoders
also fail for lack of memory, and on valid files that they do not understand.
"""
