//! Makes one self-contained source out of a solution and the libraries that it uses.
