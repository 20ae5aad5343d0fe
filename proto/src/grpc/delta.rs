//! A blob written as its difference from one that the receiver already has.

use std::io;

use zstd::{
    bulk::Compressor,
    zstd_safe::{self, CParameter, DCtx},
};

use super::{WireError, limits};

/// zstd's smallest window is 1 KiB.
const MIN_WINDOW_LOG: u32 = 10;

/// Compresses `content` with `base` as its prefix.
pub fn encode(content: &[u8], base: &[u8]) -> io::Result<Vec<u8>> {
    // The end of the content must still see the start of the base.
    let window_log = (base.len() + content.len()).next_power_of_two().ilog2();
    let mut compressor = Compressor::new(zstd::DEFAULT_COMPRESSION_LEVEL)?;
    compressor.set_parameter(CParameter::WindowLog(window_log.max(MIN_WINDOW_LOG)))?;
    compressor.set_parameter(CParameter::EnableLongDistanceMatching(true))?;
    compressor.compress_with_prefix(content, base)
}

/// Undoes [`encode`].
pub fn decode(delta: &[u8], base: &[u8]) -> Result<Vec<u8>, WireError> {
    let Ok(Some(size)) = zstd_safe::get_frame_content_size(delta) else {
        return Err(WireError::Inconsistent("a delta is not a zstd frame that declares its size"));
    };
    limits::DELTA.check(size)?;
    let mut content = Vec::with_capacity(size as usize);
    let mut context = DCtx::create();
    context.ref_prefix(base).and_then(|_| context.decompress(&mut content, delta)).map_err(
        |code| WireError::Decompress {
            what: "a delta",
            limit: size as usize,
            cause: io::Error::other(zstd_safe::get_error_name(code)),
        },
    )?;
    Ok(content)
}
