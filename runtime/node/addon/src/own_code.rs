//! The scripts that the addon compiles for itself: the loader, and a probe of V8's state.

use napi::{Env, Result};
use preheat_node::{Build, Config, KeptLoader, LOADER, Release, flags::Flags};

use crate::{
    external,
    v8::{Compiled, Kind, Script},
};

/// Its bytecode shows V8's flags, and is longer if coverage adds counters to the branches.
const PROBE: &str = "return this.a || this.b || this.c || this.d || this.e";

fn loader(env: &Env) -> Result<Script<'_>> {
    let text = external::static_string(env, LOADER)?;
    // Node looks past frames of this scheme to tell whether a package has caused a warning.
    let name = env.create_string("node:preheat")?;
    Ok(Script { kind: Kind::Function(&["process"]), text, name, line: 0, model: None })
}

/// Another `line` makes V8 compile it afresh, and leaves the length of its bytecode alone.
pub fn probe(env: &Env, line: i32) -> Result<Option<Vec<u8>>> {
    let (text, name) = (env.create_string(PROBE)?, env.create_string("preheat:probe")?);
    let script = Script { kind: Kind::Function(&[]), text, name, line, model: None };
    Ok(script.compile(env, &[])?.and_then(|probe| Some(probe.bytecode()?.to_vec())))
}

/// What it takes to keep the loader's own bytecode.
pub struct OwnCode {
    config: &'static Config,
    versions: String,
    pub flags: Flags,
    /// As it was when the loader started.
    pub probe: Vec<u8>,
    pub kept_length: usize,
}

impl OwnCode {
    /// Compiles the loader, from its bytecode if an earlier start has kept that.
    pub fn compile<'env>(
        env: &'env Env,
        config: &'static Config,
        versions: String,
        flags: Flags,
    ) -> Result<Option<(Compiled<'env>, Self)>> {
        let kept = KeptLoader::recall(config, &versions, &flags);
        let bytecode = kept.as_ref().map_or(&[][..], |kept| &kept.bytecode);
        let Some(compiled) = loader(env)?.compile(env, bytecode)? else { return Ok(None) };
        // V8 takes bytecode only under the flags that it was made with, so the probe of then still holds.
        let (probe, kept_length) = match kept.filter(|_| !compiled.is_rejected) {
            Some(kept) => (Some(kept.probe), kept.bytecode.len()),
            None => (probe(env, 0)?, 0),
        };
        Ok(probe.map(|probe| (compiled, Self { config, versions, flags, probe, kept_length })))
    }

    pub fn build(&self, release: Release) -> Build<'_> {
        Build { versions: &self.versions, probe: &self.probe, release }
    }

    /// Saves it, if it now holds more functions.
    pub fn keep(&mut self, env: &Env) -> Result<()> {
        let bytecode = loader(env)?.compile(env, &[])?.and_then(|loader| loader.bytecode());
        if let Some(bytecode) = bytecode.filter(|bytecode| bytecode.len() > self.kept_length) {
            self.kept_length = bytecode.len();
            KeptLoader { probe: self.probe.clone(), bytecode: bytecode.to_vec() }.keep(
                self.config,
                &self.versions,
                &self.flags,
            );
        }
        Ok(())
    }
}
