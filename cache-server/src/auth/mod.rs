//! Who is calling, and what they may do.
//!
//! [`AuthLayer`] lies around every service. It refuses a call that lacks the right that
//! `calls.rs` lists for its path, and gives the others an [`Admitted`] as a request extension.

mod calls;
mod layer;
mod rights;
mod tokens;

pub(crate) use self::{
    layer::{Admitted, AuthLayer},
    rights::Right,
};
pub use self::{
    rights::{Grants, Pattern},
    tokens::create_token,
};
