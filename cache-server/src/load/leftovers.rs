//! Reads the rest of an HTTP request that was answered early.
//!
//! Closing the connection instead would reset it while the client is still sending. The client would
//! then see a broken connection in place of the refusal, and try again or fail its build.

use std::{task::Poll, time::Duration};

use axum::{
    body::{Body, BodyDataStream, HttpBody},
    extract::Request,
};
use futures_util::{StreamExt, stream::poll_fn};
use http::header::EXPECT;
use tokio::{runtime::Handle, time::timeout};

struct Leftovers {
    /// `None` once the body has ended.
    rest: Option<BodyDataStream>,
    longest: Duration,
}

/// If the request's body is dropped before its end, it is read on for up to `longest`.
pub(crate) fn discard_leftovers(request: Request, longest: Duration) -> Request {
    // A client that asks before it sends would take a read for a yes.
    if request.body().is_end_stream() || request.headers().contains_key(EXPECT) {
        return request;
    }
    request.map(|body| {
        let mut leftovers = Leftovers { rest: Some(body.into_data_stream()), longest };
        Body::from_stream(poll_fn(move |context| {
            let Leftovers { rest, .. } = &mut leftovers;
            let next = rest.as_mut().map_or(Poll::Ready(None), |it| it.poll_next_unpin(context));
            if matches!(next, Poll::Ready(None | Some(Err(_)))) {
                *rest = None;
            }
            next
        }))
    })
}

impl Drop for Leftovers {
    fn drop(&mut self) {
        if let (Some(mut rest), Ok(runtime)) = (self.rest.take(), Handle::try_current()) {
            let discard = async move { while let Some(Ok(_)) = rest.next().await {} };
            runtime.spawn(timeout(self.longest, discard));
        }
    }
}
