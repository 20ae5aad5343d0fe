//! The layer that gives a call the parts of the store that it was admitted to.

use std::sync::Arc;

use tonic::{
    Request,
    service::{Interceptor, InterceptorLayer},
};

use crate::{
    auth::Admitted,
    error::{CallError, CallResult},
    store::{Space, Store},
};

/// A call's own space, and those that it reads through to.
#[derive(Clone)]
pub(super) struct Readable {
    pub own: Arc<Space>,
    others: Arc<[Space]>,
}

impl Readable {
    pub fn iter(&self) -> impl Iterator<Item = &Space> {
        [&*self.own].into_iter().chain(&*self.others)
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
pub(super) fn layer(store: Arc<Store>) -> InterceptorLayer<impl Interceptor + Clone> {
    InterceptorLayer::new(move |mut request: Request<()>| {
        let admitted: &Admitted = request.extensions().get().ok_or(CallError::NoToken)?;
        let own = Arc::new(store.space(&admitted.namespace));
        let others = admitted.read_through.iter().map(|other| store.space(other)).collect();
        request.extensions_mut().insert(Readable { own, others });
        Ok(request)
    })
}

/// Splits a call into its own space and its request.
pub(super) fn admitted<T>(request: Request<T>) -> CallResult<(Arc<Space>, T)> {
    admitted_to_read(request).map(|(spaces, request)| (spaces.own, request))
}

/// Like [`admitted`], for a call that writes nothing.
pub(super) fn admitted_to_read<T>(mut request: Request<T>) -> CallResult<(Readable, T)> {
    let spaces = request.extensions_mut().remove().ok_or(CallError::NoNamespace)?;
    Ok((spaces, request.into_inner()))
}
