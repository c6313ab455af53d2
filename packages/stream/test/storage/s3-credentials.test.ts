// `useS3` sends every AWS service to the stand-in, and switches the instance metadata look-up off.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { inspect } from "node:util";
import { expect, onTestFinished, test, vi } from "vitest";
import { parseLocation, urlOf } from "../../src/storage/s3/address.ts";
import { currentIdentity } from "../../src/storage/s3/identity.ts";
import * as s3 from "../../src/storage/s3/s3-storage.ts";
import { scratchFolder } from "../scratch-folder.ts";
import { hashOf, listen } from "./loopback.ts";
import { bytesOf, useS3 } from "./s3-environment.ts";

const HOUR_MS = 3_600_000;

/** S3, which answers with the key and region that signed, and the services that issue keys. */
async function serveAws(files: Record<string, string>, variables: Record<string, string> = {}) {
  const revoked = new Set<string>();
  let issued = 0;
  const server = await listen(({ url, headers, body }, response) => {
    const [, key = "nobody", region] =
      /Credential=([^/]+)\/\d+\/([^/]+)/.exec(`${headers.authorization}`) ?? [];
    if (revoked.has(key))
      return response.writeHead(400).end("<Error><Code>ExpiredToken</Code></Error>");
    if (url.includes("/b/")) return response.end(region ? `${key} in ${region}` : key);
    const action = new URLSearchParams(`${body}`).get("Action") ?? url.split(/[/?]/)[1];
    const [id, endMs] = [`${action}-${++issued}`, Date.now() + HOUR_MS];
    const end = new Date(endMs).toISOString();
    if (action === "container") {
      const keys = { AccessKeyId: id, SecretAccessKey: "s", Token: "t", Expiration: end };
      return response.end(JSON.stringify(keys));
    }
    if (action === "federation") {
      const keys = { accessKeyId: id, secretAccessKey: "s", sessionToken: "t", expiration: endMs };
      return response.end(JSON.stringify({ roleCredentials: keys }));
    }
    const keys = `<AccessKeyId>${id}</AccessKeyId><SecretAccessKey>s</SecretAccessKey><SessionToken>t</SessionToken><Expiration>${end}</Expiration>`;
    return response.end(
      `<${action}Response><${action}Result><Credentials>${keys}</Credentials></${action}Result></${action}Response>`,
    );
  });
  const home = scratchFolder(files);
  const filled = Object.entries(variables).map(([name, value]) => [
    name,
    value.replace("~", home).replace("SERVER", server.origin),
  ]);
  useS3(server.origin, {
    HOME: home,
    AWS_CONFIG_FILE: join(home, "config"),
    AWS_ACCESS_KEY_ID: "",
    AWS_SECRET_ACCESS_KEY: "",
    AWS_ENDPOINT_URL_STS: server.origin,
    AWS_ENDPOINT_URL_SSO: server.origin,
    ...Object.fromEntries(filled),
  });
  return { ...server, revoked, home };
}

const signer = async () => String(await bytesOf(s3.get("s3://b/k")));
const keys = (id: string) => `aws_access_key_id = ${id}\naws_secret_access_key = s\n`;
const ROLE = "arn:aws:iam::123456789012:role/reader";
const WEB_IDENTITY = { AWS_ROLE_ARN: ROLE, AWS_WEB_IDENTITY_TOKEN_FILE: "~/token" };
const START_URL = "https://sso.invalid/start";

test.for<[string, Record<string, string>, Record<string, string>]>([
  ["nobody", {}, {}],
  ["nobody", { config: `[default]\n${keys("own")}` }, { AWS_NO_SIGN_REQUEST: "true" }],
  ["own in us-east-1", { config: `[default]\n${keys("own")}` }, {}],
  [
    "work in eu-west-3",
    { config: `[profile work]\n${keys("work")}region = eu-west-3` },
    { AWS_PROFILE: "work" },
  ],
  [
    "given in us-east-1",
    { config: `[default]\n${keys("own")}` },
    { AWS_ACCESS_KEY_ID: "given", AWS_SECRET_ACCESS_KEY: "s" },
  ],
  [
    "AssumeRole-1 in us-east-1",
    {
      config: `[default]\nrole_arn = ${ROLE}\nsource_profile = own\n[profile own]\n${keys("own")}`,
    },
    {},
  ],
  ["AssumeRoleWithWebIdentity-1 in us-east-1", { token: "jwt" }, WEB_IDENTITY],
  ["container-1 in us-east-1", {}, { AWS_CONTAINER_CREDENTIALS_FULL_URI: "SERVER/container" }],
  [
    "process in us-east-1",
    {
      config: `[default]\ncredential_process = cat "$HOME/keys"`,
      keys: '{"Version": 1, "AccessKeyId": "process", "SecretAccessKey": "s"}',
    },
    {},
  ],
  [
    "federation-1 in us-east-1",
    {
      config: `[default]\nsso_start_url = ${START_URL}\nsso_region = us-east-1\nsso_account_id = 1\nsso_role_name = reader`,
      [`.aws/sso/cache/${hashOf("sha1", START_URL)}.json`]:
        '{"accessToken": "t", "expiresAt": "2999-01-01T00:00:00Z"}',
    },
    {},
  ],
])("requests are made by %s", async ([expected, files, variables]) => {
  await serveAws(files, variables);
  expect(await Promise.all([signer(), signer()])).toEqual([expected, expected]);
});

test("keys are renewed before they expire, and when the server says that they have", async () => {
  const { revoked } = await serveAws({ token: "jwt" }, WEB_IDENTITY);
  vi.useFakeTimers({ toFake: ["Date"] });
  onTestFinished(() => void vi.useRealTimers());
  expect(await signer()).toContain("Identity-1");
  vi.setSystemTime(Date.now() + HOUR_MS / 2);
  expect(await signer()).toContain("Identity-1");
  vi.setSystemTime(Date.now() + HOUR_MS / 2 - 60_000);
  expect(await signer()).toContain("Identity-2");
  revoked.add("AssumeRoleWithWebIdentity-2");
  expect(await signer()).toContain("Identity-3");
});

test("expired keys are read again from a file that another program rewrites", async () => {
  const { revoked, home } = await serveAws({ config: `[default]\n${keys("first")}` });
  expect(await signer()).toContain("first");
  revoked.add("first");
  await expect(signer()).rejects.toThrow("ExpiredToken");
  writeFileSync(join(home, "config"), `[default]\n${keys("second")}`);
  expect(await signer()).toContain("second");
});

test("a profile that fails is named as a possible cause, without its secrets", async () => {
  await serveAws({ config: "[default]\ncredential_process = false hush" });
  vi.stubEnv("AWS_ENDPOINT_URL_S3", (await listen((_, r) => r.writeHead(403).end())).origin);
  const error = await signer().catch((thrown) => thrown);
  expect(error.hint).toMatch(/no credentials were found.*AWS_PROFILE/);
  expect(inspect(error, { depth: 9 })).not.toContain("hush");
});

test("a profile may name the server", async () => {
  const { home, origin } = await serveAws({});
  const config = `[default]\nservices = own\n[services own]\ns3 =\n  endpoint_url = ${origin}/store`;
  writeFileSync(join(home, "config"), config);
  // No request is made, as it would go to Amazon if this failed.
  const { endpoint } = await currentIdentity();
  vi.stubEnv("AWS_ENDPOINT_URL", undefined);
  expect(urlOf(parseLocation("s3://b/k"), "us-east-1", {}, endpoint).href).toBe(
    `${origin}/store/b/k`,
  );
});
