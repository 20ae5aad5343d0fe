//! Makes one record: from the image, from a payload, or by compiling.

use std::{cell::OnceCell, rc::Rc};

use preheat_client::{
    Found, Interface, Malformed, ModuleId, Payload, Place, Source, Syntax, resolve::Format, scan,
};
use preheat_proto::Verified;
use rquickjs::{Ctx, Error, Result, Value};

use super::{Loader, Record, RecordId, errors, hooks};
use crate::{
    engine::{self, Atom, Compiled, Executable, Module},
    linker::engine_id,
    object::ObjectCode,
};

enum Body<'js> {
    Code(Executable<'js>),
    Json(Value<'js>),
}

impl Loader {
    /// The instance that imports of `place` get.
    pub(super) fn instance(&mut self, ctx: &Ctx<'_>, place: Place) -> Result<RecordId> {
        if let Some(id) = self.registered(&place) {
            return Ok(id);
        }
        let id = self.load(ctx, place.clone())?;
        match place {
            Place::Listed(module) => self.listed[module.index()] = Some(id),
            Place::File(..) => drop(self.unlisted.insert(place, id)),
        }
        Ok(id)
    }

    /// Makes a new record of what is at `place` now.
    pub(super) fn load(&mut self, ctx: &Ctx<'_>, place: Place) -> Result<RecordId> {
        let name: Rc<str> = match &place {
            Place::File(path, suffix) => format!("{path}{suffix}").into(),
            Place::Listed(_) => self.session.path(&place).as_str().into(),
        };
        let atom = Atom::new(ctx, &*name)?;
        let found = self.session.find(&place).map_err(|error| errors::unloadable(ctx, &error))?;
        let (body, format, in_image, interface) = match found {
            Found::InImage(module) => {
                let (body, format) = self.load_in_place(ctx, module, &name, atom)?;
                self.session.loaded_in_place(&place, module);
                (body, format, Some(module), OnceCell::new())
            }
            Found::Source(source) => {
                let format = source.format;
                let (body, interface) = self.load_source(ctx, &place, source, &name, atom)?;
                (body, format, None, Box::new(interface).into())
            }
        };

        let id = RecordId(self.records.all.len() as u32);
        let (module, syntax) = match body {
            Body::Code(Executable::Module(module)) => (module, Syntax::Module),
            Body::Code(Executable::Wrapper(wrapper)) => {
                hooks::values(ctx)?.set(id.0, engine::instantiate_wrapper(&wrapper)?)?;
                (Module::synthetic(ctx, atom)?, Syntax::CommonJs)
            }
            Body::Json(value) => {
                hooks::values(ctx)?.set(id.0, value)?;
                (Module::synthetic(ctx, atom)?, Syntax::Json)
            }
        };
        self.records.all.push(Record {
            // With a `?query` it is a second instance, which the graph's slots do not mean.
            is_prelinked: in_image.is_some() && matches!(place, Place::Listed(_)),
            place,
            name,
            module,
            format,
            syntax,
            in_image,
            interface,
            requests: None,
            calls: Default::default(),
            is_linked: false,
            has_namespace: false,
        });
        Ok(id)
    }

    fn load_in_place<'js>(
        &self,
        ctx: &Ctx<'js>,
        module: ModuleId,
        name: &str,
        atom: Atom,
    ) -> Result<(Body<'js>, Format)> {
        let in_place = self.records.in_place.as_ref().expect("the session's image is pinned");
        let format = in_place.image().graph().format(module);
        let body = match format {
            Format::Json => {
                Body::Json(engine::parse_json(ctx, name, in_place.image().text(module))?)
            }
            _ => Body::Code(in_place.load(ctx, module, atom)?),
        };
        Ok((body, format))
    }

    fn load_source<'js>(
        &mut self,
        ctx: &Ctx<'js>,
        place: &Place,
        source: Source,
        name: &str,
        atom: Atom,
    ) -> Result<(Body<'js>, Interface)> {
        if source.format == Format::Json {
            let value = engine::parse_json(ctx, name, source.text.as_bytes())?;
            self.session.loaded_from_source(place, source, None);
            return Ok((Body::Json(value), Interface::json()));
        }

        if let Some(bytes) = self.session.payload(&source) {
            match decode(&bytes, &source) {
                Ok((Payload { interface, strings, .. }, object)) => {
                    let atoms = strings.iter().map(|string| Atom::new(ctx, string));
                    let atoms = atoms.collect::<Result<Vec<_>>>()?;
                    let (code, text) = ((&object, interface.syntax), source.text.clone());
                    let executable = engine::load_relocated(ctx, code, &atoms, text, atom)?;
                    self.session.loaded_from_payload(place, source, bytes.clone());
                    return Ok((Body::Code(executable), interface));
                }
                Err(malformed) => self.session.rejected(&source, malformed),
            }
        }

        let compiled =
            compile(ctx, name, &source).map_err(|e| errors::located(ctx, e, name, &source))?;
        let payload = source.key().and_then(|key| {
            compiled.write(ctx)?.into_payload(key, compiled.interface.clone(), source.text.len())
        });
        self.session.loaded_from_source(place, source, payload);
        Ok((Body::Code(compiled.executable), compiled.interface))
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
