//! [`preheat_node::Transforms`] as a JavaScript object. `jest/types.d.ts` declares it.

use std::time::Duration;

use napi::{Error, Result};
use napi_derive::napi;
use preheat_node::Digest;

#[napi]
pub struct Transforms(preheat_node::Transforms);

fn digest(hex: &str) -> Result<Digest> {
    Digest::from_hex(hex).ok_or_else(|| Error::from_reason(format!("{hex:?} is no key")))
}

#[napi(object, object_to_js = false)]
pub struct Listing {
    pub list: String,
    pub key: String,
    pub needs: String,
    pub file: String,
}

impl Listing {
    fn parse(&self) -> Result<preheat_node::Listing<'_>> {
        let (list, key, needs) = (digest(&self.list)?, digest(&self.key)?, digest(&self.needs)?);
        Ok(preheat_node::Listing { list, key, needs, file: self.file.as_str().into() })
    }
}

#[napi]
impl Transforms {
    #[napi(constructor)]
    pub fn new(package: String, folder: String) -> Self {
        Self(preheat_node::Transforms::open(package.as_ref(), folder.as_str().into()))
    }

    #[napi]
    pub fn root(&mut self) -> Option<String> {
        Some(self.0.artifacts()?.root().to_string())
    }

    #[napi]
    pub fn lockfile(&mut self) -> Option<String> {
        Some(self.0.artifacts()?.lockfile()?.to_string())
    }

    #[napi]
    pub fn fetch(&mut self, list: String, run: String) -> Result<bool> {
        let list = digest(&list)?;
        Ok(self.0.artifacts().is_some_and(|it| it.fetch(list, &run)))
    }

    #[napi]
    pub fn obstacle(&mut self, path: String) -> Option<String> {
        self.0.artifacts()?.obstacle(path.as_str().into())
    }

    #[napi]
    pub fn get(&mut self, key: String) -> Result<Option<String>> {
        let key = digest(&key)?;
        let found = self.0.artifacts().and_then(|it| it.get(key));
        Ok(found.and_then(|found| String::from_utf8(found.into_inner()).ok()))
    }

    #[napi]
    pub fn keep(&mut self, key: String, content: String) -> Result<()> {
        let key = digest(&key)?;
        if let Some(artifacts) = self.0.artifacts() {
            artifacts.keep(key, content.into());
        }
        Ok(())
    }

    #[napi]
    pub fn share(&mut self, listing: Listing, content: String) -> Result<()> {
        if let Some(artifacts) = self.0.artifacts() {
            artifacts.share(&listing.parse()?, content.into());
        }
        Ok(())
    }

    #[napi]
    pub fn note_use(&mut self, listing: Listing) -> Result<()> {
        if let Some(artifacts) = self.0.artifacts() {
            artifacts.note_use(&listing.parse()?);
        }
        Ok(())
    }

    #[napi]
    pub fn count_served(&mut self, file: String, ms: f64) {
        self.0.count_served(&file, Duration::try_from_secs_f64(ms / 1e3).unwrap_or_default());
    }

    #[napi]
    pub fn count_made(&mut self) {
        self.0.count_made();
    }

    #[napi]
    pub fn miss(&mut self, reason: String, detail: String) {
        self.0.miss(&reason, &detail);
    }

    #[napi]
    pub fn finish(&mut self, publishes: bool) {
        self.0.finish(publishes);
    }
}
