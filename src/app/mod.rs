//! Everything that touches the outside world: the command line, files, processes and sockets.
