import { useLocation, useNavigate } from "react-router";

type Choices = Record<string, string | undefined>;

/** A view's choices, which are kept in its address so that a reload keeps them. */
export function useChoices(): [Choices, (changes: Choices) => void] {
  const navigate = useNavigate();
  const choices = Object.fromEntries(new URLSearchParams(useLocation().search));
  const choose = (changes: Choices) => {
    const search = new URLSearchParams(location.search);
    for (const [name, value] of Object.entries(changes)) {
      if (value) search.set(name, value);
      else search.delete(name);
    }
    void navigate({ search: search.toString() }, { replace: true });
  };
  return [choices, choose];
}
