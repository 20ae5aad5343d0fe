//! `import.meta`.

use std::path::Path;

use preheat_client::resolve::ResolveError::{Builtin, UnsupportedScheme};
use preheat_client::{Place, resolve::Mode};
use rquickjs::{IntoJs, Object, Result, Value};
use url::Url;

use super::registry::{Loading, Registry};
use super::{bound::Bound, errors::Failure, host_module::is_host, records::RecordId};
use crate::values::reflect;

pub(super) fn meta<'js>(this: &Registry<'js>, id: RecordId) -> Result<Object<'js>> {
    if let Some(meta) = this.values()?.get::<_, Value>(id.0)?.into_object() {
        return Ok(meta);
    }
    let meta = Object::new_proto(this.ctx().clone(), None)?;
    let (path, url, is_main) = this.with(|loader| {
        let place = &loader.records[id].place;
        let is_main = loader.state.is_main && *place == loader.entry();
        Ok((loader.path(place), loader.url(place), is_main))
    })?;
    let resolve = Bound::function(this, "resolve", (id, None), |this, bound, specifier| {
        let specifier = reflect::string(&specifier)?;
        this.with(|loader| loader.resolve_to_url(bound.record, &specifier))?.into_js(this.ctx())
    })?;
    meta.set("dirname", Path::new(&path).parent().and_then(Path::to_str))?;
    meta.set("filename", path.as_str())?;
    meta.set("main", is_main)?;
    meta.set("resolve", resolve)?;
    meta.set("url", url)?;
    this.values()?.set(id.0, meta.clone())?;
    Ok(meta)
}

impl Loading<'_, '_> {
    fn url(&self, place: &Place) -> String {
        let suffix = if let Place::File(_, suffix) = place { suffix } else { "" };
        file_url(&self.path(place), suffix)
    }

    fn resolve_to_url(&mut self, from: RecordId, specifier: &str) -> Result<String> {
        match self.locate(&self.records[from].place.clone(), specifier, Mode::Import) {
            Ok(place) if is_host(&place) => Ok(self.path(&place)),
            Ok(place) => Ok(self.url(&place)),
            Err(Builtin(name)) => Ok(format!("node:{}", name.trim_start_matches("node:"))),
            Err(UnsupportedScheme { .. }) => Ok(specifier.to_owned()),
            Err(error) => match error.missing_path() {
                Some((path, suffix)) => Ok(file_url(path.as_str(), suffix)),
                None => Err(Failure::from(&error).throw(self.ctx)),
            },
        }
    }
}

fn file_url(path: &str, suffix: &str) -> String {
    let url = Url::from_file_path(path).expect("module paths are absolute");
    let slash = if path.ends_with('/') && !url.path().ends_with('/') { "/" } else { "" };
    format!("{url}{slash}{suffix}")
}
