import { Button, Group, Text, TextInput, Title } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";

import { api, data } from "../api/client";
import { documentsQuery } from "../api/queries";
import type { Output } from "../api/types";
import { Card } from "../common/Layout";
import { Outside } from "../common/Outside";
import { Loaded, Warnings } from "../common/States";
import { useChoices } from "../common/useChoices";

type Hit = Output<"search_course_modules">["results"][number];

function Excerpt({ hit: { excerpt, highlights } }: { hit: Hit }) {
  const characters = [...excerpt];
  const slice = (start = 0, end?: number) => characters.slice(start, end).join("");
  return (
    <Text size="sm">
      {highlights.map(({ start, end }, index) => (
        <span key={start}>
          {slice(highlights[index - 1]?.end, start)}
          <mark>{slice(start, end)}</mark>
        </span>
      ))}
      {slice(highlights.at(-1)?.end)}
    </Text>
  );
}

const shelves = {
  "In the modules": "/courses/{course_id}/modules/search",
  "In your documents": "/courses/{course_id}/context/search",
} as const;

function Hits(props: { course: string; query: string; shelf: keyof typeof shelves }) {
  const { course, query, shelf } = props;
  const found = useQuery({
    queryKey: ["search", course, shelf, query],
    queryFn: () =>
      data(api.POST(shelves[shelf], { params: { path: { course_id: course } }, body: { query } })),
  });
  return (
    <>
      <Title order={3} size="h6" c="dimmed" mt="xs">
        {shelf}
        {found.data?.search_mode === "keywords" && ", by keywords alone"}
      </Title>
      <Loaded query={found}>
        {({ results, warnings }) => (
          <>
            <Warnings of={warnings} />
            {results.length === 0 && <Text size="sm">Nothing matches.</Text>}
            {results.map((hit) => (
              <article key={hit.id}>
                <Text fw={600} size="sm">
                  <Outside href={hit.url}>{hit.section_title}</Outside>{" "}
                  <Text span c="dimmed" size="xs">
                    {[hit.module_name ?? hit.document_name, hit.page && `page ${hit.page}`]
                      .filter((each) => each && each !== hit.section_title)
                      .join(", ")}
                  </Text>
                </Text>
                <Excerpt hit={hit} />
              </article>
            ))}
          </>
        )}
      </Loaded>
    </>
  );
}

export function Search({ course }: { course: string }) {
  const [{ query }, choose] = useChoices();
  const documents = useQuery(documentsQuery(course)).data?.documents;
  return (
    <Card title="Search the course">
      <form
        role="search"
        onSubmit={(event) => {
          event.preventDefault();
          choose({ query: (new FormData(event.currentTarget).get("query") as string).trim() });
        }}
      >
        <Group gap="xs">
          <TextInput
            name="query"
            type="search"
            aria-label="Question or keywords"
            placeholder="A question or keywords"
            defaultValue={query}
            flex={1}
          />
          <Button type="submit">Search</Button>
        </Group>
      </form>
      {query && <Hits course={course} query={query} shelf="In the modules" />}
      {query && !!documents?.length && (
        <Hits course={course} query={query} shelf="In your documents" />
      )}
    </Card>
  );
}
