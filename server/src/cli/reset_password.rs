//! `planroom reset-password`: the way back in for whoever runs the server.

use std::{io, net::SocketAddr};

use clap::Args;
use planroom_base::secret::new_token;
use planroom_protocol::{Handle, limits};
use planroom_settings::{DEFAULT_LISTEN, link_base, parse_base_url, parse_listen};
use url::Url;

use super::{
    options::StorageOptions,
    visit::{self, visit},
};
use crate::accounts::account::{password_link, sign_in};

#[derive(Args)]
pub struct ResetOptions {
    /// The account
    handle: Handle,

    /// Read the new password from standard input [default: make one up and print it]
    #[arg(long)]
    password_stdin: bool,

    /// Print a one-time link with which its holder chooses the password
    #[arg(long, conflicts_with = "password_stdin")]
    link: bool,

    /// What the link starts with [default: the address that the server listens on]
    #[arg(long, env = "PLANROOM_PUBLIC_URL", value_name = "URL", value_parser = parse_base_url)]
    public_url: Option<Url>,

    /// The address that the server listens on
    #[arg(long, env = "PLANROOM_LISTEN", value_name = "ADDRESS", default_value = DEFAULT_LISTEN)]
    #[arg(value_parser = parse_listen)]
    listen: SocketAddr,

    #[command(flatten)]
    storage: StorageOptions,
}

pub async fn run(options: ResetOptions) -> anyhow::Result<()> {
    if options.link { print_link(&options).await } else { set_password(&options).await }
}

async fn print_link(options: &ResetOptions) -> anyhow::Result<()> {
    let (handle, hours) = (&options.handle, limits::PASSWORD_LINK_SECONDS / 3_600);
    visit(&options.storage, visit::Running::Join, async |database| {
        let link = database.transaction(async |to| password_link::create(to, None, handle).await);
        let path = link.await?.path();
        println!("Give this link to @{handle} alone. It works once, within {hours} hours.");
        println!("{}{path}", link_base(options.public_url.as_ref(), options.listen));
        Ok(())
    })
    .await
}

async fn set_password(options: &ResetOptions) -> anyhow::Result<()> {
    let handle = &options.handle;
    let password = if options.password_stdin {
        io::stdin().lines().next().transpose()?.unwrap_or_default()
    } else {
        new_token("").expose().to_owned()
    };
    visit(&options.storage, visit::Running::Join, async |database| {
        let user = sign_in::reset_password(&visit::rooms(database), handle, &password).await?;
        println!("@{handle} has a new password, and is signed out everywhere.");
        if user.disabled {
            println!("The account is disabled, and stays so until an admin enables it.");
        }
        if !options.password_stdin {
            println!("Password: {password}");
        }
        Ok(())
    })
    .await
}
