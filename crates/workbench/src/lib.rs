//! The workbench's server. It listens on loopback only, and everything lies under a secret first part of the path.

mod bench;
mod cases;
mod guard;
mod inputs;
mod page;
mod progress;
mod remedies;
mod reply;
mod results;
mod routes;
mod runs;
mod stamp;
mod summary;
mod tasks;
mod view;

use std::net::{Ipv4Addr, TcpListener};
use std::path::PathBuf;
use std::sync::Arc;

use axum::Router;
use axum::middleware::from_fn_with_state;
use axum::serve::ListenerExt;
use unguise_corpus::{Context, Error, Result};

use bench::Bench;
use guard::Guard;
use reply::Failure;

/// A fixed port lets a browser find what it kept of a server that was killed.
const PORT: u16 = 7447;

pub struct Server {
    listener: TcpListener,
    guard: Guard,
    bench: Bench,
}

fn cannot_start(cause: impl std::fmt::Display) -> Error {
    Error::Request(format!("the workbench cannot start: {cause}"))
}

impl Server {
    /// It will read and write only within the `folders`.
    pub fn bind(folders: &[PathBuf], port: Option<u16>, context: &Context) -> Result<Self> {
        let bind = |port| TcpListener::bind((Ipv4Addr::LOCALHOST, port));
        let listener = port.map_or_else(|| bind(PORT).or_else(|_| bind(0)), bind).map_err(cannot_start)?;
        let guard = Guard::new(listener.local_addr().map_err(cannot_start)?.port()).map_err(cannot_start)?;
        Ok(Server { listener, guard, bench: Bench::new(folders, context)? })
    }

    pub fn address(&self) -> String {
        self.guard.address()
    }

    /// Serves until the process ends.
    pub fn run(self) -> Result<()> {
        let router = Router::new()
            .nest("/{token}/", routes::router().merge(page::router()))
            .fallback(async || Failure::Missing)
            .layer(from_fn_with_state(self.guard, guard::admit))
            .with_state(Arc::new(self.bench));
        let serve = async {
            self.listener.set_nonblocking(true)?;
            let listener = tokio::net::TcpListener::from_std(self.listener)?;
            axum::serve(listener.tap_io(|stream| drop(stream.set_nodelay(true))), router).await
        };
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build();
        runtime
            .and_then(|runtime| runtime.block_on(serve))
            .map_err(|cause| Error::Request(format!("the workbench stopped: {cause}")))
    }
}
