//! Cuts a sequence of blobs into [`v1::BlobBatch`] messages and back, in constant memory.

use std::io::{self, Read};

use zstd::bulk::{Decompressor, compress};

use super::{
    WireError, digest,
    limits::{self, ListLength},
    optional_digest, v1,
};
use crate::{Digest, Verified};

/// Small enough that the receiver works on one batch while the sender makes the next.
const BATCH_BYTES: usize = 256 << 10;

/// A cold start waits for the compressor, and higher levels save little on bytecode.
const LEVEL: i32 = 1;

/// Announces one blob of a stream.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct BlobHeader {
    /// The digest of the content.
    pub digest: Digest,
    /// The length of the body.
    pub size: u64,
    /// If set, the body is a [delta](super::delta) against this blob, not the content itself.
    pub delta_base: Option<Digest>,
}

impl BlobHeader {
    /// The header of a blob that is sent whole.
    pub fn of(blob: &Verified) -> Self {
        Self { digest: blob.digest(), size: blob.len() as u64, delta_base: None }
    }
}

impl From<BlobHeader> for v1::BlobHeader {
    fn from(header: BlobHeader) -> Self {
        Self {
            digest: header.digest.into(),
            size: header.size,
            delta_base: header.delta_base.map(Vec::from).unwrap_or_default(),
        }
    }
}

impl TryFrom<&v1::BlobHeader> for BlobHeader {
    type Error = WireError;

    fn try_from(header: &v1::BlobHeader) -> Result<Self, WireError> {
        let delta_base = optional_digest("a delta's base", &header.delta_base)?;
        if delta_base.is_some() { limits::DELTA } else { limits::BLOB }.check(header.size)?;
        Ok(Self {
            digest: digest("a blob's digest", &header.digest)?,
            size: header.size,
            delta_base,
        })
    }
}

/// Turns blobs into batches, reading each body only as far as the next batch needs.
pub struct Packer<I, R> {
    blobs: std::iter::Fuse<I>,
    open: Option<io::Take<R>>,
}

impl<I: Iterator<Item = (BlobHeader, R)>, R: Read> Packer<I, R> {
    /// Packs `blobs`, each a header and its body.
    pub fn new(blobs: I) -> Self {
        Self { blobs: blobs.fuse(), open: None }
    }

    /// The next batch, or `None` when all blobs are packed.
    pub fn next_batch(&mut self) -> io::Result<Option<v1::BlobBatch>> {
        let mut headers = Vec::new();
        let mut data = Vec::with_capacity(BATCH_BYTES);
        while data.len() < BATCH_BYTES && headers.len() < limits::MESSAGE_ITEMS.max {
            let mut body = match self.open.take() {
                Some(body) => body,
                None => {
                    let Some((header, body)) = self.blobs.next() else { break };
                    headers.push(header.into());
                    body.take(header.size)
                }
            };
            let start = data.len();
            data.resize(start + body.limit().min((BATCH_BYTES - start) as u64) as usize, 0);
            body.read_exact(&mut data[start..])?;
            self.open = (body.limit() > 0).then_some(body);
        }
        if headers.is_empty() && data.is_empty() {
            return Ok(None);
        }
        // No compressor is kept between batches, as a server has a packer for each waiting reader.
        Ok(Some(v1::BlobBatch { headers, data: compress(&data, LEVEL)? }))
    }
}

/// Where an [`Unpacker`] puts blobs. Checking their digests is the sink's job.
pub trait BlobSink {
    /// A blob whose body is still arriving.
    type Open;
    /// Why the sink refuses a blob.
    type Error: From<WireError>;

    /// A blob begins.
    fn begin(&mut self, header: BlobHeader) -> Result<Self::Open, Self::Error>;
    /// The next bytes of its body.
    fn write(&mut self, blob: &mut Self::Open, bytes: &[u8]) -> Result<(), Self::Error>;
    /// Its body is complete.
    fn end(&mut self, blob: Self::Open) -> Result<(), Self::Error>;
}

/// Turns batches into blobs, and enforces the limits on both.
pub struct Unpacker<S: BlobSink> {
    sink: S,
    /// The unfinished blob, and the number of bytes that it still lacks.
    open: Option<(S::Open, u64)>,
    blobs: ListLength,
    decompressor: Decompressor<'static>,
    data: Vec<u8>,
}

impl<S: BlobSink> Unpacker<S> {
    /// Unpacks into `sink`.
    pub fn new(sink: S) -> Self {
        Self {
            sink,
            open: None,
            blobs: ListLength::default(),
            decompressor: Decompressor::default(),
            data: Vec::with_capacity(limits::BATCH.max),
        }
    }

    /// Takes in the next batch.
    pub fn unpack(&mut self, batch: &v1::BlobBatch) -> Result<(), S::Error> {
        self.blobs.add(batch.headers.len()).map_err(WireError::from)?;
        self.data.clear();
        self.decompressor.decompress_to_buffer(&batch.data, &mut self.data).map_err(|cause| {
            WireError::Decompress { what: "a batch", limit: limits::BATCH.max, cause }
        })?;

        let mut data = &self.data[..];
        let mut headers = batch.headers.iter();
        loop {
            let (mut blob, lacking) = match self.open.take() {
                Some(open) => open,
                None => {
                    let Some(header) = headers.next() else { break };
                    (self.sink.begin(header.try_into()?)?, header.size)
                }
            };
            let (piece, rest) = data.split_at(lacking.min(data.len() as u64) as usize);
            data = rest;
            self.sink.write(&mut blob, piece)?;
            if (piece.len() as u64) < lacking {
                self.open = Some((blob, lacking - piece.len() as u64));
                break;
            }
            self.sink.end(blob)?;
        }
        if !data.is_empty() || headers.next().is_some() {
            return Err(WireError::Inconsistent("a batch's data does not fit its headers").into());
        }
        Ok(())
    }

    /// The sink, with what has been unpacked so far.
    pub fn sink(&mut self) -> &mut S {
        &mut self.sink
    }

    /// Ends the stream.
    pub fn finish(self) -> Result<S, WireError> {
        match self.open {
            None => Ok(self.sink),
            Some(_) => Err(WireError::Inconsistent("the stream ends in the middle of a blob")),
        }
    }
}
