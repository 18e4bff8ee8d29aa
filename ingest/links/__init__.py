"""What a document's text says of other documents and of products. Nothing here looks at the catalogue."""
