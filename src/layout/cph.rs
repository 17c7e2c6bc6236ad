//! Cases saved by the CPH editor plug-in.
