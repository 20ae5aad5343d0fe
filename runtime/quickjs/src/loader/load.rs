//! Makes one record. Its code comes from the image, from an earlier record, from a payload, or from
//! the compiler, in that order of preference.

use std::{cell::OnceCell, rc::Rc};

use preheat_client::{
    Found, Interface, Loaded, Malformed, ModuleId, Payload, Place, Reason, Source, Syntax,
    resolve::Format, scan,
};
use preheat_proto::Verified;
use rquickjs::{Ctx, Error, Result, Value};

use super::host_module::{RUNTIME_MODULE, is_host};
use super::records::{Record, RecordId};
use super::{errors, program::Common, registry::Loading};
use crate::engine::{self, Compiled, Executable, FileName, Instance};
use crate::format::{engine_id, object::ObjectCode};

/// A JavaScript module's top-level code, with its imports and exports.
type Code<'js> = (Instance<'js>, Rc<Interface>);

enum Body<'js> {
    Code(Instance<'js>),
    Json(Value<'js>),
    Host,
}

impl<'js> Loading<'_, 'js> {
    /// The record that imports of `place` get. It is loaded on first use.
    pub(super) fn instance(&mut self, place: Place) -> Result<RecordId> {
        if let Some(id) = self.records.registered(&place) {
            return Ok(id);
        }
        let id = self.load(place.clone())?;
        match place {
            Place::Listed(module) => self.records.listed[module.index()] = Some(id),
            Place::File(..) => drop(self.records.unlisted.insert(place, id)),
        }
        Ok(id)
    }

    /// Makes a new record of what is at `place` now.
    pub(super) fn load(&mut self, place: Place) -> Result<RecordId> {
        let name: Rc<str> = match &place {
            Place::File(path, suffix) => format!("{path}{suffix}").into(),
            Place::Listed(_) => self.path(&place).into(),
        };
        let file = FileName::new(self.ctx, &name)?;
        let found = (!is_host(&place)).then(|| self.cache.session.find(&place)).transpose();
        let found = found.map_err(|error| errors::unloadable(self.ctx, &error))?;
        let mut plain_code = None;
        let (body, format, in_image, interface) = match found {
            Some(Found::InImage(module)) => {
                let (body, format) = self.load_in_place(module, &file)?;
                self.cache.session.loaded(&place, Loaded::InPlace(module));
                (body, format, Some(module), OnceCell::new())
            }
            Some(Found::Source(source)) => {
                let (body, interface) = self.load_source(&place, &source, &file)?;
                if self.common().direct_link {
                    let file = self.cache.executables.get(&source);
                    plain_code = file.and_then(|file| file.executable).map(Box::new);
                }
                (body, source.format, None, interface.into())
            }
            None => {
                let module = self.state.modules.get(&name).expect("its place came from there");
                (Body::Host, Format::Module, None, module.interface.clone().into())
            }
        };

        let id = RecordId(self.records.all.len() as u32);
        let (syntax, instance, json) = match body {
            Body::Code(code @ Instance::Module(_)) => (Syntax::Module, Some(code), None),
            Body::Code(code @ Instance::Wrapper(_)) => (Syntax::CommonJs, Some(code), None),
            Body::Json(value) => (Syntax::Json, None, Some(value)),
            Body::Host => (Syntax::Module, None, None),
        };
        let (module, function) = self.registry.owner.adopt(id.0, &file, instance)?;
        if let Some(value) = function.map(|function| function.into_value()).or(json) {
            self.registry.values()?.set(id.0, value)?;
        }
        self.common().count(|counters| counters.records += 1);
        self.records.all.push(Record {
            // The image's bindings are for a file's plain instance, not for one with a `?query`.
            is_prelinked: in_image.is_some() && matches!(place, Place::Listed(_)),
            place,
            name: name.clone(),
            module,
            format,
            syntax,
            in_image,
            plain_code,
            links: OnceCell::new(),
            interface,
            requests: None,
            is_linked: false,
            has_namespace: false,
        });
        Ok(id)
    }

    fn count_executable(&self, is_shared: bool) {
        self.common().count(|counters| match is_shared {
            true => counters.executables_shared += 1,
            false => counters.executables += 1,
        });
    }

    fn load_in_place(&self, module: ModuleId, file: &FileName) -> Result<(Body<'js>, Format)> {
        let in_place = self.records.in_place.as_ref().expect("the session has an image");
        let format = in_place.image().graph().format(module);
        if format == Format::Json {
            let value = engine::parse_json(self.ctx, file.text, in_place.image().text(module))?;
            return Ok((Body::Json(value), format));
        }
        self.count_executable(in_place.has_loaded(module));
        Ok((Body::Code(in_place.executable(self.ctx, module).instantiate(self.ctx, file)?), format))
    }

    fn load_source(
        &mut self,
        place: &Place,
        source: &Source,
        file: &FileName,
    ) -> Result<(Body<'js>, Rc<Interface>)> {
        let ctx = self.ctx;
        let parse = || engine::parse_json(ctx, file.text, source.text.as_bytes()).map(Body::Json);
        if let Some(earlier) = self.cache.executables.get(source) {
            let instantiate = |code: Executable| code.instantiate(ctx, file).map(Body::Code);
            let body = earlier.executable.map_or_else(parse, instantiate)?;
            earlier.executable.inspect(|_| self.count_executable(true));
            self.cache.session.loaded(place, Loaded::Again(source.clone()));
            return Ok((body, earlier.interface.clone()));
        }
        if source.format == Format::Json {
            let (body, interface) = (parse()?, Rc::new(Interface::json()));
            self.cache.executables.insert(source, None, &interface);
            self.cache.session.loaded(place, Loaded::FromSource(source.clone(), None));
            return Ok((body, interface));
        }
        let (instance, interface) = match self.load_payload(place, source, file)? {
            Some(loaded) => loaded,
            None => self.load_compiled(place, source.clone(), file.text)?,
        };
        self.count_executable(false);
        Ok((Body::Code(instance), interface))
    }

    fn load_payload(
        &mut self,
        place: &Place,
        source: &Source,
        file: &FileName,
    ) -> Result<Option<Code<'js>>> {
        let Some(bytes) = self.cache.session.payload(source) else { return Ok(None) };
        let decoded = decode(&bytes, source).map_err(|why| {
            let detail = format_args!("{}: {why}", source.path());
            self.cache.session.report().miss(Reason::DamagedPayload, detail);
        });
        let Ok((payload, object)) = decoded else { return Ok(None) };
        let executable = Executable::of_payload(self.ctx, &payload, &object, source.text.clone())?;
        let instance = executable.instantiate(self.ctx, file)?;
        let interface = Rc::new(payload.interface);
        self.cache.executables.insert(source, Some(executable), &interface);
        self.cache.session.loaded(place, Loaded::FromPayload(source.clone(), bytes.clone()));
        Ok(Some((instance, interface)))
    }

    /// The first record runs what the compiler made, and later ones a copy of it.
    fn load_compiled(&mut self, place: &Place, source: Source, name: &str) -> Result<Code<'js>> {
        let compiled = compile(self.ctx, name, &source)
            .map_err(|e| errors::located(self.ctx, e, name, &source))?;
        let Common { expects_loaders, direct_link, .. } = self.common();
        if compiled.interface.requests.iter().any(|request| request.specifier == RUNTIME_MODULE) {
            expects_loaders.set(true);
        }
        // The copy takes time, so it is made only for the cache, another loader or direct linking.
        let is_wanted = source.key().is_some() || expects_loaders.get() || *direct_link;
        let written = is_wanted.then(|| compiled.write(self.ctx)).flatten();
        let interface = Rc::new(compiled.interface);
        if let Some(written) = &written {
            let executable =
                Executable::of_written(self.ctx, written, interface.syntax, source.text.clone())?;
            self.cache.executables.insert(&source, Some(executable), &interface);
        }
        let payload = source.key().zip(written).and_then(|(key, written)| {
            let atom_text = |atom| engine::atom_bytes(self.ctx, atom).ok();
            written.into_payload(key, Interface::clone(&interface), source.text.len(), atom_text)
        });
        self.cache.session.loaded(place, Loaded::FromSource(source, payload));
        Ok((compiled.instance, interface))
    }
}

fn decode<'a>(
    bytes: &'a Verified,
    source: &Source,
) -> std::result::Result<(Payload<'a>, ObjectCode<'a>), Malformed> {
    let key = source.key().expect("only a source with a key has a payload");
    let payload = Payload::decode(bytes, engine_id(), key)?;
    let object = ObjectCode::decode(payload.code, payload.strings.len(), source.text.len())?;
    Ok((payload, object))
}

/// As in Node, a file whose package does not say is CommonJS unless it only parses as a module.
fn compile<'js>(ctx: &Ctx<'js>, name: &str, source: &Source) -> Result<Compiled<'js>> {
    if source.format == Format::Module {
        return engine::compile_module(ctx, name, &source.text);
    }
    let as_commonjs = match engine::compile_commonjs(ctx, name, &source.text) {
        Err(Error::Exception) => ctx.catch(),
        compiled => return compiled,
    };
    if !errors::is_syntax_error(&as_commonjs) {
        return Err(ctx.throw(as_commonjs));
    }
    if source.format == Format::CommonJs {
        return Err(errors::not_commonjs(as_commonjs, name, &source.text));
    }
    match engine::compile_module(ctx, name, &source.text) {
        Err(Error::Exception) if !scan::has_module_syntax(&source.text) => {
            Err(errors::not_commonjs(as_commonjs, name, &source.text))
        }
        compiled => compiled,
    }
}
