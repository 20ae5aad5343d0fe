//! Tools for native code that makes, reads and shows JavaScript values. They keep no state.

pub(crate) mod check;
pub(crate) mod errors;
pub(crate) mod inspect;
pub(crate) mod lazy;
pub(crate) mod native;
pub(crate) mod reflect;
