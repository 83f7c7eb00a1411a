import type { Project } from "./project.js";

/** Remembers each answer for as long as the project lives. */
export function perProject<V, K = void>(compute: (project: Project, key: K) => V): (project: Project, key: K) => V {
  const projects = new WeakMap<Project, Map<K, V>>();
  return (project, key) => {
    const known = projects.get(project) ?? projects.set(project, new Map()).get(project)!;
    if (!known.has(key)) known.set(key, compute(project, key));
    return known.get(key)!;
  };
}
