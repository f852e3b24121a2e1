// The bearer token of a server that has no login. It is no cookie, since those go to every port.
const key = "homeroom.token";

export function token(): string | null {
  return localStorage.getItem(key);
}

export function setToken(value: string | null): void {
  if (value) localStorage.setItem(key, value);
  else localStorage.removeItem(key);
}

export function takeTokenFromAddress(): void {
  const address = new URL(location.href);
  if (!address.searchParams.has("token")) return;
  setToken(address.searchParams.get("token"));
  address.searchParams.delete("token");
  history.replaceState(null, "", address);
}
