//! Programs on Node.js behave as they do without the cache, and start warm.

mod support;
mod tools;
