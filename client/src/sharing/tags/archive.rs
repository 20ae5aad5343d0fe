//! A tag and all that it names, as one file.
//!
//! ```text
//! "PHEXPRT" and a version byte
//! the tag         a `preheat.v1.Tag`
//! the blobs       any number of `preheat.v1.BlobBatch`
//! ```
//! Each message follows its length, a little-endian `u32`.

use std::{
    collections::HashMap,
    io::{self, BufRead, Read, Write},
    sync::Arc,
};

use preheat_proto::{
    Digest, Manifest, Tag, TagName, Verified,
    grpc::{BlobHeader, BlobSink, Packer, Unpacker, WireError, limits, v1},
};
use prost::Message;

use super::{ProgramVersion, Result, unusable};
use crate::{
    config::Config,
    remote::{ProgramBlobs, check_signature},
};

const MAGIC: &[u8; 7] = b"PHEXPRT";
const VERSION: u8 = 1;
/// The blobs are held in memory, and a small file can decompress to a great deal.
const BLOBS: limits::Limit = limits::Limit { of: "bytes of blobs in one export", max: 4 << 30 };

/// Writes the versions as the tag `name`. A blob that several name is written once.
pub fn write_archive(
    name: &TagName,
    versions: &[ProgramVersion],
    mut file: impl Write,
) -> Result<()> {
    let mut blobs = indexmap::IndexMap::new();
    for ProgramVersion { tagged, blobs: ProgramBlobs { manifest, graph, strings }, payloads } in
        versions
    {
        blobs.extend([manifest, graph, strings].map(|blob| (blob.digest(), blob)));
        for entry in Manifest::decode(manifest).map_err(unusable)?.payloads {
            let lost = || unusable(format!("a payload of {} is lost", tagged.key.entry));
            blobs.insert(entry.payload, payloads.get(&entry.source).ok_or_else(lost)?);
        }
    }
    BLOBS.check(blobs.values().map(|blob| blob.len() as u64).sum()).map_err(unusable)?;

    file.write_all(&[&MAGIC[..], &[VERSION]].concat())?;
    let mut write = |message: Vec<u8>| {
        file.write_all(&(message.len() as u32).to_le_bytes())
            .and_then(|()| file.write_all(&message))
    };
    let programs = versions.iter().map(|version| version.tagged.clone()).collect();
    write(v1::Tag::from(&Tag { name: name.clone(), programs, updated_us: 0 }).encode_to_vec())?;
    let mut packer = Packer::new(blobs.values().map(|blob| (BlobHeader::of(blob), &blob[..])));
    while let Some(batch) = packer.next_batch()? {
        write(batch.encode_to_vec())?;
    }
    Ok(file.flush()?)
}

/// Checks every digest, and every signature if `config` has trusted keys.
pub fn read_archive(
    config: &Config,
    mut file: impl BufRead,
) -> Result<(TagName, Vec<ProgramVersion>)> {
    let mut start = Vec::new();
    (&mut file).take(8).read_to_end(&mut start)?;
    match start.strip_prefix(MAGIC) {
        Some([VERSION]) => {}
        Some([other]) => {
            return Err(unusable(format!("it has the unknown format version {other}")));
        }
        _ => return Err(unusable("it is not a file that `preheat export` wrote")),
    }
    let (tag, blobs) =
        read_body(file).map_err(|error| unusable(format!("it is damaged: {error}")))?;

    let blob = |digest| blobs.get(&digest).ok_or_else(|| unusable("it is cut short"));
    let mut versions = Vec::new();
    for tagged in tag.programs {
        let manifest = Manifest::decode(blob(tagged.manifest)?).map_err(unusable)?;
        if (manifest.engine, manifest.resolver) != (tagged.key.engine, tagged.key.resolver) {
            return Err(unusable("a manifest is for another engine or resolver than its key"));
        }
        check_signature(config, &manifest)?;
        let payloads = manifest.payloads.iter().map(|e| Ok((e.source, blob(e.payload)?.clone())));
        let payloads = payloads.collect::<Result<_>>()?;
        let [manifest, graph, strings] = [tagged.manifest, manifest.graph, manifest.strings]
            .map(|digest| blob(digest).map(|blob| Verified::clone(blob)));
        let blobs = ProgramBlobs { manifest: manifest?, graph: graph?, strings: strings? };
        versions.push(ProgramVersion { tagged, blobs, payloads });
    }
    Ok((tag.name, versions))
}

fn read_body(mut file: impl BufRead) -> io::Result<(Tag, HashMap<Digest, Arc<Verified>>)> {
    let tag = Tag::try_from(read_message::<v1::Tag>(&mut file)?).map_err(io::Error::other)?;
    let mut unpacker = Unpacker::new(Blobs::default());
    while !file.fill_buf()?.is_empty() {
        unpacker.unpack(&read_message(&mut file)?).map_err(io::Error::other)?;
    }
    Ok((tag, unpacker.finish().map_err(io::Error::other)?.by_digest))
}

fn read_message<M: Message + Default>(file: &mut impl Read) -> io::Result<M> {
    let mut length = [0; 4];
    file.read_exact(&mut length)?;
    let length = u32::from_le_bytes(length);
    limits::MESSAGE.check(length.into()).map_err(io::Error::other)?;
    let mut bytes = vec![0; length as usize];
    file.read_exact(&mut bytes)?;
    M::decode(&bytes[..]).map_err(io::Error::other)
}

#[derive(Default)]
struct Blobs {
    by_digest: HashMap<Digest, Arc<Verified>>,
    bytes: u64,
}

impl BlobSink for Blobs {
    type Open = (Digest, Vec<u8>);
    type Error = WireError;

    fn begin(&mut self, header: BlobHeader) -> std::result::Result<Self::Open, WireError> {
        self.bytes += header.size;
        Ok(BLOBS.check(self.bytes).map(|()| (header.digest, Vec::new()))?)
    }

    fn write(&mut self, blob: &mut Self::Open, bytes: &[u8]) -> std::result::Result<(), WireError> {
        blob.1.extend_from_slice(bytes);
        Ok(())
    }

    fn end(&mut self, (digest, content): Self::Open) -> std::result::Result<(), WireError> {
        self.by_digest.insert(digest, Verified::check(content, digest)?.into());
        Ok(())
    }
}
