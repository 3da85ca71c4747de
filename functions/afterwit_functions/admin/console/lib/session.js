const KEY = "afterwit.key";
const ROLES = ["viewer", "editor", "admin"];
const MEMORY_ACCESS = ["none", "read", "personal", "contribute"];

/** `me` is the signed-in member's profile. It decides only what is shown: the API decides what is allowed. */
export const session = { me: null };

export const can = (role) => ROLES.indexOf(session.me.role) >= ROLES.indexOf(role);
export const hasMemory = (access) => MEMORY_ACCESS.indexOf(session.me.memory_access) >= MEMORY_ACCESS.indexOf(access);

export const storedKey = () => sessionStorage.getItem(KEY) ?? localStorage.getItem(KEY);

export function storeKey(key, remember = localStorage.getItem(KEY) === storedKey()) {
  (remember ? localStorage : sessionStorage).setItem(KEY, key);
}

export function forgetKey() {
  sessionStorage.removeItem(KEY);
  localStorage.removeItem(KEY);
}

export function signOut() {
  forgetKey();
  location.reload();
}
