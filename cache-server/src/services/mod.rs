//! The gRPC services, a file for each.

mod admin;
mod admission;
mod blobs;
mod call;
mod outgoing;
mod payloads;
mod programs;
mod tags;

use std::sync::Arc;

use axum::Router;
use preheat_proto::grpc::{
    DESCRIPTORS, limits,
    v1::{admin_server, blobs_server, payloads_server, programs_server, tags_server},
};
use tonic::service::Routes;
use tonic_health::ServingStatus;
use tower::{Layer, util::MapResponseLayer};

use crate::{ServerError, load::Outflow, store::Store};

pub(crate) async fn router(
    store: Arc<Store>,
    outflow: Arc<Outflow>,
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

    let admission = admission::layer(store, outflow);
    let max = limits::MESSAGE.max;
    let admin = admin_server::AdminServer::new(admin::Service);
    let blobs = blobs_server::BlobsServer::new(blobs::Service);
    let payloads = payloads_server::PayloadsServer::new(payloads::Service);
    let programs = programs_server::ProgramsServer::new(programs::Service);
    let tags = tags_server::TagsServer::new(tags::Service);
    let routes = Routes::new(health)
        .add_service(reflection().build_v1().map_err(bad_descriptors)?)
        .add_service(reflection().build_v1alpha().map_err(bad_descriptors)?)
        .add_service(admission.layer(admin.max_decoding_message_size(max)))
        .add_service(admission.layer(blobs.max_decoding_message_size(max)))
        .add_service(admission.layer(payloads.max_decoding_message_size(max)))
        .add_service(admission.layer(programs.max_decoding_message_size(max)))
        .add_service(admission.layer(tags.max_decoding_message_size(max)));
    Ok(routes.into_axum_router().layer(MapResponseLayer::new(call::with_replies)))
}
