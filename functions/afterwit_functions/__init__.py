"""Lambda handlers, their wiring, the laptop runtime and the command line. Internal, like the domain."""
