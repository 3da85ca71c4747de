"""One BM25 index, with optional vectors. It holds references and knows no feature."""
