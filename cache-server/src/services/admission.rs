//! The layer that gives a call the parts of the store that it was admitted to.

use std::sync::Arc;

use preheat_proto::Digest;
use tonic::{
    Request,
    service::{Interceptor, InterceptorLayer},
};

use crate::{
    auth::Admitted,
    error::{CallError, CallResult},
    load::Outflow,
    store::{Space, Store},
    telemetry::CallRecord,
};

/// A call's own space, and those that it reads through to.
#[derive(Clone)]
pub(super) struct Readable {
    pub own: Space,
    others: Arc<[Space]>,
    /// The names of them all.
    names: Arc<str>,
    pub outflow: Arc<Outflow>,
    pub record: CallRecord,
}

impl Readable {
    pub fn iter(&self) -> impl Iterator<Item = &Space> {
        [&self.own].into_iter().chain(&*self.others)
    }

    /// The same for two calls only if they may be given the same messages for a list of blobs.
    pub fn answer_key(&self, message_type: &str, list: Digest) -> Digest {
        let parts = [self.names.as_bytes(), message_type.as_bytes(), &list.0];
        Digest::of_parts("preheat shared answer", &parts)
    }

    /// What the first space that has an answer gives.
    pub fn first<T>(
        &self,
        find: impl Fn(&Space) -> CallResult<Option<T>>,
    ) -> CallResult<Option<T>> {
        self.iter().find_map(|space| find(space).transpose()).transpose()
    }
}

/// Attaches its spaces to each call.
pub(super) fn layer(
    store: Arc<Store>,
    outflow: Arc<Outflow>,
) -> InterceptorLayer<impl Interceptor + Clone> {
    InterceptorLayer::new(move |mut request: Request<()>| {
        let admitted: &Admitted = request.extensions().get().ok_or(CallError::NoToken)?;
        let own = store.space(&admitted.namespace);
        let others = admitted.read_through.iter().map(|other| store.space(other)).collect();
        let names = [&admitted.namespace].into_iter().chain(&admitted.read_through);
        let names = Vec::from_iter(names.map(|name| name.as_str())).join("/").into();
        let record = request.extensions().get().cloned().expect("the outermost layer adds it");
        let outflow = outflow.clone();
        request.extensions_mut().insert(Readable { own, others, names, outflow, record });
        Ok(request)
    })
}

/// Splits a call into its own space and its request.
pub(super) fn admitted<T>(request: Request<T>) -> CallResult<(Space, T)> {
    admitted_to_read(request).map(|(spaces, request)| (spaces.own, request))
}

/// Like [`admitted`], for a call that writes nothing.
pub(super) fn admitted_to_read<T>(mut request: Request<T>) -> CallResult<(Readable, T)> {
    let spaces = request.extensions_mut().remove().ok_or(CallError::NoNamespace)?;
    Ok((spaces, request.into_inner()))
}
