//! The `preheat.v1` protocol: its generated code, and the codecs and limits that both ends share.

mod batch;
mod bitmap;
mod convert;
pub mod delta;
mod error;
pub mod limits;

pub use batch::{BlobHeader, BlobSink, Packer, Unpacker};
pub use bitmap::Bitmap;
pub use convert::{digest, optional_digest, required};
pub use error::WireError;

/// The code generated from `preheat/v1/*.proto`.
#[allow(missing_docs, clippy::all)]
pub mod v1 {
    tonic::include_proto!("preheat.v1");
}

/// The encoded `FileDescriptorSet` of [`v1`], for reflection.
pub const DESCRIPTORS: &[u8] = tonic::include_file_descriptor_set!("descriptors");

/// The metadata that names a call's namespace.
pub const NAMESPACE_HEADER: &str = "preheat-namespace";

/// The metadata of an answer whose caller may not write to the call's namespace.
pub const READ_ONLY_HEADER: &str = "preheat-read-only";

/// The metadata by which a client asks the server to record its span for it. The value is how many
/// microseconds it spent on connecting before this call.
pub const CONNECTING_HEADER: &str = "preheat-connecting-us";
