//! Ed25519: making signatures, and checking them against the trusted keys.

use std::{collections::HashMap, io};

use preheat_proto::{
    Digest, EngineId, Manifest, Namespace, PayloadRef, PublicKey, Signature, Token, follow_proof,
    statement,
};
use ring::{
    rand::{self, SystemRandom},
    signature::{ED25519, Ed25519KeyPair, KeyPair, UnparsedPublicKey},
};

use super::error::{RemoteError, Result};
use crate::config::{Config, TrustedKeys};

const SECRET_PREFIX: &str = "preheat-secret-";

/// A builder's key pair.
pub struct SigningKey(Ed25519KeyPair);

impl SigningKey {
    /// Makes a new secret, for [`Self::new`].
    pub fn generate() -> io::Result<Token> {
        let seed = rand::generate(&SystemRandom::new());
        let seed = seed.map_err(|_| io::Error::other("the system gave no random numbers"))?;
        Ok(Token(format!("{SECRET_PREFIX}{}", Digest(seed.expose()))))
    }

    /// The key pair of a secret.
    pub fn new(secret: &Token) -> Result<Self> {
        let seed = secret.0.strip_prefix(SECRET_PREFIX).and_then(Digest::from_hex);
        let pair = seed.and_then(|seed| Ed25519KeyPair::from_seed_unchecked(&seed.0).ok());
        let problem = "the signing key is not one that `preheat keygen` made";
        pair.map(Self).ok_or_else(|| RemoteError::Credentials(problem.into()))
    }

    /// The key that `config` names, if any.
    pub fn of(config: &Config) -> Result<Option<Self>> {
        let secret = config.read_signing_key();
        let secret = secret.map_err(|error| RemoteError::Credentials(error.to_string()))?;
        secret.as_ref().map(Self::new).transpose()
    }

    /// What readers have to trust.
    pub fn public_key(&self) -> PublicKey {
        PublicKey(self.0.public_key().as_ref().try_into().expect("a public key has 32 bytes"))
    }

    /// Refuses a key whose signatures the signer's own settings would not accept.
    pub fn check_is_trusted(&self, config: &Config) -> Result<()> {
        let own = (&config.namespace, self.public_key());
        let problem = || {
            RemoteError::Credentials(format!("PREHEAT_TRUSTED_KEYS lacks the signer, {}", own.1))
        };
        config.trusted_keys.pairs(own.0).any(|pair| pair == own).then_some(()).ok_or_else(problem)
    }

    /// Vouches for a manifest and all that it names, in one namespace.
    pub fn sign(&self, namespace: &Namespace, manifest: &mut Manifest) {
        let signature = self.0.sign(&statement(namespace, manifest.engine, manifest.root()).0);
        let bytes = signature.as_ref().try_into().expect("a signature has 64 bytes");
        manifest.signature = Some(Signature { key: self.public_key(), bytes });
    }
}

/// For a manifest that has come by another way than from a server.
pub(crate) fn check_signature(config: &Config, manifest: &Manifest) -> Result<()> {
    Verifier::new(&config.trusted_keys, &config.namespace, manifest.engine).check_manifest(manifest)
}

/// Decides what of one answer may be used.
pub(super) struct Verifier<'a> {
    keys: &'a TrustedKeys,
    namespace: &'a Namespace,
    engine: EngineId,
    /// The payloads of one manifest all lead to one signature, which is checked once.
    checked: HashMap<(Signature, Digest), bool>,
}

impl<'a> Verifier<'a> {
    pub fn new(keys: &'a TrustedKeys, namespace: &'a Namespace, engine: EngineId) -> Self {
        Self { keys, namespace, engine, checked: HashMap::new() }
    }

    pub fn needs_proofs(&self) -> bool {
        !self.keys.is_empty()
    }

    pub fn check_manifest(&mut self, manifest: &Manifest) -> Result<()> {
        match manifest.signature {
            _ if !self.needs_proofs() => Ok(()),
            Some(signature) if self.accepts(signature, manifest.root()) => Ok(()),
            Some(Signature { key, .. }) => Err(RemoteError::Untrusted(Some(key))),
            None => Err(RemoteError::Untrusted(None)),
        }
    }

    pub fn accepts_entry(&mut self, entry: PayloadRef, proof: &[u8]) -> bool {
        !self.needs_proofs()
            || follow_proof(entry, proof).is_some_and(|(signed, root)| self.accepts(signed, root))
    }

    /// The namespace comes from the client's own list, never from the server.
    fn accepts(&mut self, signature: Signature, root: Digest) -> bool {
        *self.checked.entry((signature, root)).or_insert_with(|| {
            self.keys.pairs(self.namespace).any(|(namespace, key)| {
                let message = statement(namespace, self.engine, root);
                let verifier = UnparsedPublicKey::new(&ED25519, key.0);
                key == signature.key && verifier.verify(&message.0, &signature.bytes).is_ok()
            })
        })
    }
}
