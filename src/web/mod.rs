//! The workbench: a server on loopback, and the page that it serves. It reaches the rest only
//! through `api`.
//!
//! The server keeps the games, but no work. The page holds the settings and files, and sends them
//! with each question.

mod files;
mod games;
mod guard;
mod jobs;
mod problem;
mod question;
mod routes;
mod settings;

use std::io;
use std::net::{Ipv4Addr, TcpListener};

use self::guard::Secret;
use crate::api::{Error, Result, Scenario};

pub(crate) struct Server {
    listener: TcpListener,
    router: axum::Router,
    /// With the secret.
    pub address: String,
}

impl Server {
    /// Port 0 is any free one.
    pub fn bind(port: u16, scenario: Option<&Scenario>) -> Result<Self> {
        let secret = Secret::new()?;
        let router = routes::router(secret.clone(), scenario)?;
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port))
            .map_err(|error| cannot_listen(port, &error))?;
        let local = listener
            .local_addr()
            .map_err(|error| cannot_listen(port, &error))?;
        Ok(Self {
            listener,
            router,
            address: format!("http://{local}/{secret}/"),
        })
    }

    /// Answers until the process ends.
    pub fn serve(self) -> Result<()> {
        use axum::serve::ListenerExt;

        let serve = async {
            self.listener.set_nonblocking(true)?;
            // Without this, a short line may wait 40 ms for the next one.
            let listener = tokio::net::TcpListener::from_std(self.listener)?
                .tap_io(|stream| _ = stream.set_nodelay(true));
            axum::serve(listener, self.router).await
        };
        let runtime = tokio::runtime::Builder::new_current_thread()
            .enable_all()
            .build();
        runtime
            .and_then(|runtime| runtime.block_on(serve))
            .map_err(|error| Error::failure(format!("the server failed: {error}")))
    }
}

fn cannot_listen(port: u16, error: &io::Error) -> Error {
    let (message, help) = match error.kind() {
        io::ErrorKind::AddrInUse => (
            format!("port {port} is in use, perhaps by a workbench that is already running"),
            "use or stop that one, since the browser keeps your work by port; or choose another",
        ),
        _ => (
            format!("cannot listen on port {port}: {error}"),
            "choose another",
        ),
    };
    Error::failure(message)
        .help(help)
        .example("port", port.saturating_add(1).max(1024).to_string())
}
