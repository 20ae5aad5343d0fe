//! The keys whose signatures a client accepts.

use std::str::FromStr;

use preheat_proto::{Digest, Namespace, PublicKey};

/// Public keys, each for the client's own namespace or for a named one. With none, nothing is
/// checked.
///
/// The text form is a list of `KEY` or `NAMESPACE:KEY`, divided by commas or white space.
#[derive(Clone, Debug, Default)]
pub struct TrustedKeys(Vec<(Option<Namespace>, PublicKey)>);

impl TrustedKeys {
    /// Whether there are no keys.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Each key, with a namespace that it may have signed for.
    pub fn pairs<'a>(
        &'a self,
        own: &'a Namespace,
    ) -> impl Iterator<Item = (&'a Namespace, PublicKey)> {
        self.0.iter().map(move |(namespace, key)| (namespace.as_ref().unwrap_or(own), *key))
    }

    /// The part of the local store for `namespace` under these keys. Each list has its own, so a
    /// start need check nothing to be sure that it meets no code that another list let in.
    pub(crate) fn partition(&self, namespace: &Namespace) -> Namespace {
        if self.is_empty() {
            return namespace.clone();
        }
        let mut pairs: Vec<_> = self.pairs(namespace).map(|(n, key)| (n.as_str(), key.0)).collect();
        pairs.sort_unstable();
        pairs.dedup();
        let mut parts = vec![namespace.as_str().as_bytes()];
        parts.extend(pairs.iter().flat_map(|(name, key)| [name.as_bytes(), key]));
        let name = Digest::of_parts("preheat trusted keys", &parts).to_string();
        name.parse().expect("64 hexadecimal digits are a namespace")
    }
}

impl FromStr for TrustedKeys {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let mut keys = Vec::new();
        for word in text.split([',', ' ', '\t', '\r', '\n']).filter(|word| !word.is_empty()) {
            let (name, key) = word.split_once(':').map_or((None, word), |(n, key)| (Some(n), key));
            let key = key.parse::<PublicKey>().map_err(|error| error.to_string())?;
            let namespace = name.map(str::parse::<Namespace>).transpose();
            keys.push((namespace.map_err(|error| error.to_string())?, key));
        }
        if keys.is_empty() { Err("it lists no key".into()) } else { Ok(Self(keys)) }
    }
}
