//! Who is calling, and what they may do.
//!
//! [`authorize`] lies around every service. It refuses a call that lacks the right that
//! `calls.rs` lists for its path, and gives the others an [`Admitted`] as a request extension.

mod calls;
mod layer;
mod rights;
mod tokens;

pub(crate) use self::{
    calls::method_name,
    layer::{Admitted, Policy, authorize},
    rights::Right,
};
pub use self::{
    rights::{Grants, Pattern},
    tokens::create_token,
};
