//! Bearer tokens.
//!
//! ```text
//! token  --hash-->  its read-only form  --hash-->  the fingerprint that a server stores
//! ```
//! So whoever holds a token can hand out the right to read, without asking the server.

use std::fmt;

use crate::Digest;

const PREFIX: &str = "preheat-token-";
const READ_ONLY_PREFIX: &str = "preheat-read-";

/// A secret, which `Debug` does not show.
#[derive(Clone)]
pub struct Token(pub String);

impl Token {
    /// Makes a token of random bytes.
    pub fn from_random(bytes: [u8; 32]) -> Self {
        Self(format!("{PREFIX}{}", Digest(bytes)))
    }

    /// A token that reads what this one reads, writes nothing, and does not reveal this one.
    pub fn read_only(&self) -> Self {
        if self.is_read_only() {
            return self.clone();
        }
        let hash = Digest::of_parts("preheat read-only token v1", &[self.0.as_bytes()]);
        Self(format!("{READ_ONLY_PREFIX}{hash}"))
    }

    /// Whether this is a read-only form. Any other token has the rights that its server gives it.
    pub fn is_read_only(&self) -> bool {
        self.0.starts_with(READ_ONLY_PREFIX)
    }

    /// The same for both forms. A token is random, so a slow hash would add nothing.
    pub fn fingerprint(&self) -> Digest {
        Digest::of_parts("preheat token fingerprint v1", &[self.read_only().0.as_bytes()])
    }
}

impl fmt::Debug for Token {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Token(..)")
    }
}
