"""The API's documents, as people read them."""
