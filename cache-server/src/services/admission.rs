//! The layer that decides which part of the store a call may touch.

use std::sync::Arc;

use preheat_proto::{Namespace, grpc::NAMESPACE_HEADER};
use tonic::{
    Request,
    service::{Interceptor, InterceptorLayer},
};

use crate::{
    error::{CallError, CallResult},
    store::{Space, Store},
};

/// Attaches its namespace's [`Space`] to each call.
pub(super) fn layer(store: Arc<Store>) -> InterceptorLayer<impl Interceptor + Clone> {
    InterceptorLayer::new(move |mut request: Request<()>| {
        let space = store.space(&namespace(&request)?);
        request.extensions_mut().insert(Arc::new(space));
        Ok(request)
    })
}

/// Splits a call into the space that [`layer`] gave it and its request.
pub(super) fn admitted<T>(mut request: Request<T>) -> CallResult<(Arc<Space>, T)> {
    let space = request.extensions_mut().remove().ok_or(CallError::NoNamespace)?;
    Ok((space, request.into_inner()))
}

fn namespace(request: &Request<()>) -> CallResult<Namespace> {
    let name = request.metadata().get(NAMESPACE_HEADER).ok_or(CallError::NoNamespace)?;
    Ok(String::from_utf8_lossy(name.as_bytes()).parse()?)
}
