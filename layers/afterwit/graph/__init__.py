"""Entities and typed edges. It holds references and knows no feature."""
