//! The scripts that the addon compiles for itself: the loader, and a probe of V8's state.

use napi::{Env, Result};
use preheat_node::{Build, Config, LOADER, LoaderBytecode, Release, flags::Flags};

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

/// A trainer has only a cold start, which does not call the functions that a warm one needs.
fn compile_loader<'env>(
    env: &'env Env,
    config: &Config,
    bytecode: &[u8],
) -> Result<Option<Compiled<'env>>> {
    let loader = loader(env)?;
    if config.trainer.is_some() {
        loader.compile_eagerly(env)
    } else {
        loader.compile(env, bytecode)
    }
}

/// Another `line` makes V8 compile it afresh, and leaves the length of its bytecode alone.
pub fn probe(env: &Env, line: i32) -> Result<Option<Vec<u8>>> {
    let (text, name) = (env.create_string(PROBE)?, env.create_string("preheat:probe")?);
    let script = Script { kind: Kind::Function(&[]), text, name, line, model: None };
    Ok(script.compile(env, &[])?.and_then(|probe| Some(probe.bytecode()?.to_vec())))
}

/// What it takes to save the loader's own bytecode.
pub struct OwnCode {
    config: &'static Config,
    versions: String,
    pub flags: Flags,
    /// As it was when the loader started.
    pub probe: Vec<u8>,
    pub saved_length: usize,
}

impl OwnCode {
    /// Compiles the loader, from its bytecode if an earlier start has saved that.
    pub fn compile<'env>(
        env: &'env Env,
        config: &'static Config,
        versions: String,
        flags: Flags,
    ) -> Result<Option<(Compiled<'env>, Self)>> {
        let saved = LoaderBytecode::load(config, &versions, &flags);
        let saved = saved.filter(|_| config.trainer.is_none());
        let bytecode = saved.as_ref().map_or(&[][..], |saved| &saved.bytecode);
        let Some(compiled) = compile_loader(env, config, bytecode)? else { return Ok(None) };
        // V8 takes bytecode only under the flags that it was made with, so the probe of then still holds.
        let (probe, saved_length) = match saved.filter(|_| !compiled.is_rejected) {
            Some(saved) => (Some(saved.probe), saved.bytecode.len()),
            None => (probe(env, 0)?, 0),
        };
        Ok(probe.map(|probe| (compiled, Self { config, versions, flags, probe, saved_length })))
    }

    pub fn build(&self, release: Release) -> Build<'_> {
        Build { versions: &self.versions, probe: &self.probe, release }
    }

    /// Saves it, if it now holds more functions.
    pub fn save(&mut self, env: &Env) -> Result<()> {
        let bytecode = compile_loader(env, self.config, &[])?.and_then(|loader| loader.bytecode());
        if let Some(bytecode) = bytecode.filter(|bytecode| bytecode.len() > self.saved_length) {
            self.saved_length = bytecode.len();
            LoaderBytecode { probe: self.probe.clone(), bytecode: bytecode.to_vec() }.save(
                self.config,
                &self.versions,
                &self.flags,
            );
        }
        Ok(())
    }
}
