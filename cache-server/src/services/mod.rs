//! The gRPC services, a file for each.

mod admin;
mod blobs;
mod payloads;
mod programs;
mod replies;
mod tags;

use std::sync::Arc;

use axum::Router;
use preheat_proto::grpc::{
    DESCRIPTORS, limits,
    v1::{admin_server, blobs_server, payloads_server, programs_server, tags_server},
};
use tonic::{Request, Response, Status, service::Routes};
use tonic_health::ServingStatus;
use tower::util::MapResponseLayer;

use self::replies::{Replies, ReplyStream, streamed, with_replies};
use crate::{ServerError, answers::AnswerMemory, cache::Cache, call::Call, status::CallResult};

type Answer<T> = Result<Response<T>, Status>;

/// Implements all five services.
#[derive(Clone)]
struct Service {
    cache: Arc<Cache>,
    memory: Arc<AnswerMemory>,
}

impl Service {
    fn call<R>(&self, request: &Request<R>) -> CallResult<Arc<Call>> {
        Call::new(&self.cache, request.extensions())
    }

    /// Answers with the one message that `handler` gives.
    async fn answer<R, T, F: Future<Output = CallResult<T>>>(
        &self,
        request: Request<R>,
        handler: impl FnOnce(Arc<Call>, R) -> F,
    ) -> Answer<T> {
        let call = self.call(&request)?;
        Ok(Response::new(handler(call, request.into_inner()).await?))
    }

    /// Answers with the messages that `handler` sends.
    fn stream<R, T, F: Future<Output = CallResult<()>> + Send + 'static>(
        &self,
        request: Request<R>,
        handler: impl FnOnce(Arc<Call>, R, Replies<T>) -> F,
    ) -> Answer<ReplyStream<T>> {
        let call = self.call(&request)?;
        Ok(streamed(self.memory.clone(), |replies| handler(call, request.into_inner(), replies)))
    }
}

pub(crate) async fn router(
    cache: Arc<Cache>,
    memory: Arc<AnswerMemory>,
) -> Result<Router, ServerError> {
    let (reporter, health) = tonic_health::server::health_reporter();
    for service in [
        admin_server::SERVICE_NAME,
        blobs_server::SERVICE_NAME,
        payloads_server::SERVICE_NAME,
        programs_server::SERVICE_NAME,
        tags_server::SERVICE_NAME,
    ] {
        reporter.set_service_status(service, ServingStatus::Serving).await;
    }
    let reflection = || {
        tonic_reflection::server::Builder::configure()
            .register_encoded_file_descriptor_set(DESCRIPTORS)
            .register_encoded_file_descriptor_set(tonic_health::pb::FILE_DESCRIPTOR_SET)
    };
    let bad_descriptors = |error: tonic_reflection::server::Error| ServerError::Grpc(error.into());

    let (service, max) = (Service { cache, memory }, limits::MESSAGE.max);
    let admin = admin_server::AdminServer::new(service.clone());
    let blobs = blobs_server::BlobsServer::new(service.clone());
    let payloads = payloads_server::PayloadsServer::new(service.clone());
    let programs = programs_server::ProgramsServer::new(service.clone());
    let tags = tags_server::TagsServer::new(service);
    let routes = Routes::new(health)
        .add_service(reflection().build_v1().map_err(bad_descriptors)?)
        .add_service(reflection().build_v1alpha().map_err(bad_descriptors)?)
        .add_service(admin.max_decoding_message_size(max))
        .add_service(blobs.max_decoding_message_size(max))
        .add_service(payloads.max_decoding_message_size(max))
        .add_service(programs.max_decoding_message_size(max))
        .add_service(tags.max_decoding_message_size(max));
    Ok(routes.into_axum_router().layer(MapResponseLayer::new(with_replies)))
}
