"""The optional model, behind one small client."""
