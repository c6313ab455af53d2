// Who asks S3: the keys in the environment, or else whoever the AWS SDK's credential chain finds.
import { PairmillError } from "@pairmill/core";
import { invalidOption } from "@pairmill/core/internal";
import { RequestError } from "../remote/request-error.ts";
import { sharedWithThreads } from "../shared-with-threads.ts";
import { defaultRegion } from "./address.ts";
import { type Credentials, chainCredentials, type Profile, readProfile } from "./aws-sdk.ts";
import { variable } from "./variable.ts";

export interface Identity extends Profile {
  /** Without them requests go unsigned, as public buckets want. */
  credentials?: Credentials;
  /** What would provide them, if there are none. */
  remedy?: string;
}

interface Found extends Identity {
  renewAtMs: number;
}

const RENEW_BEFORE_MS = 5 * 60_000;
/** Away from EC2 the chain ends in two such waits, and a public bucket should not feel them. */
const QUICK_METADATA_MS = 250;
const PATIENT_METADATA_MS = 2000;

/** By the variables that it was found under. Threads start with these, and so load no SDK. */
const identities = sharedWithThreads("AWS identities", new Map<string, Found>());
const searches = new Map<string, Promise<Found>>();
/** The variables under which a patient search has found nothing either. */
const hopeless = new Set<string>();

export async function currentIdentity(): Promise<Identity> {
  const given = givenIdentity();
  if (given) return given;
  const known = identities.get(variablesKey());
  if (known && Date.now() < known.renewAtMs) return known;
  return search(known ? PATIENT_METADATA_MS : QUICK_METADATA_MS);
}

/** After a refusal that other credentials might cure: other credentials, if there are any. */
export async function renewedIdentity(refused: Identity): Promise<Identity | undefined> {
  const key = variablesKey();
  if (givenIdentity() || hopeless.has(key)) return undefined;
  const known = identities.get(key);
  const found = known && known !== refused ? known : await search(PATIENT_METADATA_MS);
  if (!found.credentials) hopeless.add(key);
  const keysOf = ({ credentials }: Identity): string => JSON.stringify(credentials);
  return keysOf(found) === keysOf(refused) ? undefined : found;
}

/** Keys come before a profile, as with the `aws` command, and need no SDK. */
function givenIdentity(): Identity | undefined {
  if (/^(true|yes|1)$/i.test(variable("AWS_NO_SIGN_REQUEST") ?? "")) {
    return { remedy: "a profile, and unset AWS_NO_SIGN_REQUEST" };
  }
  const accessKeyId = variable("AWS_ACCESS_KEY_ID");
  const secretAccessKey = variable("AWS_SECRET_ACCESS_KEY");
  if (!accessKeyId && !secretAccessKey) return undefined;
  if (accessKeyId && secretAccessKey) {
    const sessionToken = variable("AWS_SESSION_TOKEN");
    return { credentials: { accessKeyId, secretAccessKey, sessionToken } };
  }
  throw invalidOption(
    `${accessKeyId ? "AWS_SECRET_ACCESS_KEY" : "AWS_ACCESS_KEY_ID"} is not set`,
    "set both AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY, or neither",
  );
}

function variablesKey(): string {
  return JSON.stringify(Object.entries(process.env).filter(([name]) => name.startsWith("AWS_")));
}

/** Requests that are made together share one search. */
function search(metadataTimeoutMs: number): Promise<Found> {
  const key = variablesKey();
  const searching =
    searches.get(key) ??
    find(identities.get(key), metadataTimeoutMs)
      .then((found) => {
        identities.set(key, found);
        return found;
      })
      .finally(() => searches.delete(key));
  searches.set(key, searching);
  return searching;
}

async function find(earlier: Found | undefined, metadataTimeoutMs: number): Promise<Found> {
  let profile: Profile = {};
  try {
    profile = await readProfile();
    const credentials = await chainCredentials(defaultRegion(profile), metadataTimeoutMs);
    return { ...profile, credentials, renewAtMs: renewalTime(credentials) };
  } catch (error) {
    if (error instanceof PairmillError && error.code === "INVALID_OPTION") throw error;
    // The SDK's messages may quote a token or a command line, so none is passed on.
    const remedy =
      error instanceof PairmillError
        ? `for a profile or a role, ${error.hint}`
        : "choose a profile with AWS_PROFILE; `aws sts get-caller-identity` tells what is wrong with one, and `aws sso login` renews one";
    if (!earlier?.credentials) return { ...profile, remedy, renewAtMs: Number.POSITIVE_INFINITY };
    const { expiration } = earlier.credentials;
    if (expiration && expiration.getTime() > Date.now()) {
      return { ...earlier, renewAtMs: renewalTime(earlier.credentials) };
    }
    throw new RequestError(0, "the credentials could not be renewed", {
      hint: "renew them, as with `aws sso login`, and run again to resume",
    });
  }
}

/** Five minutes before they expire, or halfway there if that is later. */
function renewalTime({ expiration }: Credentials): number {
  const endMs = expiration?.getTime();
  if (endMs === undefined) return Number.POSITIVE_INFINITY;
  return Math.max(endMs - RENEW_BEFORE_MS, (Date.now() + endMs) / 2);
}
