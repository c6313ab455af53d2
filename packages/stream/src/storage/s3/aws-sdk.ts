// The AWS SDK finds credentials, and does not make the requests: see request.ts.
import { importOptional } from "../optional-dependency.ts";
import { proxyAgentFor, SILENCE_MS } from "../remote/send.ts";
import { variable } from "./variable.ts";

export interface Credentials {
  accessKeyId: string;
  secretAccessKey: string;
  sessionToken?: string;
  expiration?: Date;
}

/** What a profile says besides its credentials. */
export interface Profile {
  region?: string;
  endpoint?: string;
}

const NEEDED_FOR = "AWS profiles and roles";

const loadChain = () =>
  importOptional(
    "@aws-sdk/credential-provider-node",
    NEEDED_FOR,
    () => import("@aws-sdk/credential-provider-node"),
  );

/** From a profile, SSO, a process, a web identity, a container's role or an instance's. */
export async function chainCredentials(
  region: string,
  metadataTimeoutMs: number,
): Promise<Credentials> {
  const { defaultProvider } = await loadChain();
  const sts = variable("AWS_ENDPOINT_URL_STS") ?? `https://sts.${region}.amazonaws.com`;
  const agent = await proxyAgentFor(new URL(sts));
  const requestHandler = {
    [sts.startsWith("https:") ? "httpsAgent" : "httpAgent"]: agent,
    connectionTimeout: SILENCE_MS,
    socketTimeout: SILENCE_MS,
  };
  // Another program may have rewritten the files with new keys.
  const options = {
    ignoreCache: true,
    timeout: metadataTimeoutMs,
    clientConfig: { requestHandler },
    parentClientConfig: { region },
  };
  const { accessKeyId, secretAccessKey, sessionToken, expiration } =
    await defaultProvider(options)();
  return { accessKeyId, secretAccessKey, sessionToken, expiration };
}

export async function readProfile(): Promise<Profile> {
  // The chain brings the other package, so it is the one to name if both are missing.
  await loadChain();
  const config = await importOptional(
    "@smithy/core",
    NEEDED_FOR,
    () => import("@smithy/core/config"),
  );
  const { configFile, credentialsFile } = await config.loadSharedConfigFiles({ ignoreCache: true });
  const name = config.getProfileName({});
  const { region, endpoint_url, services } = { ...credentialsFile[name], ...configFile[name] };
  return {
    region,
    endpoint: configFile[`services.${services}`]?.["s3.endpoint_url"] ?? endpoint_url,
  };
}
