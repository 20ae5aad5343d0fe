//! The scanners, on valid code and on noise.

mod commonjs;
mod modules;
mod tokens;
