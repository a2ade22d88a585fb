import { Button, Group, Stack, Text, Textarea, type TextareaProps } from "@mantine/core";
import { useDisclosure, useSessionStorage } from "@mantine/hooks";
import { useQuery } from "@tanstack/react-query";
import type { Schemas } from "@/api/types";
import { ErrorCallout } from "@/components/ui/callout";
import { ConfirmButton } from "@/components/ui/confirm-button";
import { EditButton } from "@/components/ui/edit-button";
import { Form, Submit } from "@/components/ui/form";
import { Loaded } from "@/components/ui/loaded";
import { Card, Section } from "@/components/ui/page";
import { Age } from "@/components/ui/values";
import { ForMembers } from "@/features/accounts/only";
import { useIsAdmin, useIsMember, useUser } from "@/features/accounts/queries";
import { Prose } from "@/features/studies/notes";
import { count } from "@/lib/numbers";
import { commentsQuery, type Subject, useCommentActions, useNewComment } from "./queries";

const MAX_TEXT = 20_000;

function Words({ onText, ...props }: TextareaProps & { onText: (text: string) => void }) {
  return (
    <Textarea
      autosize
      minRows={2}
      maxLength={MAX_TEXT}
      onChange={(event) => onText(event.target.value)}
      onKeyDown={(event) =>
        event.key === "Enter" && (event.ctrlKey || event.metaKey) && event.currentTarget.form?.requestSubmit()
      }
      {...props}
    />
  );
}

function Comment({ subject, comment }: { subject: Subject; comment: Schemas["CommentOut"] }) {
  const { edit, remove } = useCommentActions(subject, comment.id);
  const [user, isMember, isAdmin] = [useUser(), useIsMember(), useIsAdmin()];
  const own = isMember && comment.created_by === user?.username;
  const author = comment.created_by ?? "Someone";
  return (
    <Stack component="article" aria-label={`Comment by ${author}`} gap={2}>
      <Group gap="xs">
        <Text fw={600}>{author}</Text>
        <Text c="dimmed" size="xs" flex={1}>
          <Age of={comment.created_at} />
          {comment.edited_at && ", edited"}
        </Text>
        {own && (
          <EditButton
            button="Edit"
            name="Edit the comment"
            title="Edit your comment"
            save="Save"
            value={comment.text}
            action={edit}
          >
            {(text, setText) => <Words label="Comment" required data-autofocus value={text} onText={setText} />}
          </EditButton>
        )}
        {(own || isAdmin) && (
          <ConfirmButton
            small
            label="Remove"
            question="Remove the comment?"
            consequence="It goes for everyone, and cannot be restored."
            action={remove}
          />
        )}
      </Group>
      <Prose>{comment.text}</Prose>
    </Stack>
  );
}

function NewComment({ subject }: { subject: Subject }) {
  const add = useNewComment(subject);
  const [text, setText] = useSessionStorage({
    key: `pmemdash-comment-${Object.values(subject).join()}`,
    defaultValue: "",
    getInitialValueInEffect: false,
  });
  const ready = text.trim() !== "" && !add.isPending;
  return (
    <Form
      onSubmit={() =>
        ready &&
        add.mutateAsync(text).then(
          () => setText(""),
          () => null,
        )
      }
    >
      <Words
        aria-label="New comment"
        placeholder="Write a comment, in Markdown"
        readOnly={add.isPending}
        value={text}
        onText={setText}
      />
      <ErrorCallout error={add.error} />
      {text.trim() && <Submit loading={add.isPending}>Add the comment</Submit>}
    </Form>
  );
}

function Thread({ subject }: { subject: Subject }) {
  return (
    <Loaded query={useQuery(commentsQuery(subject))}>
      {(comments) => (
        <>
          {comments.map((comment) => (
            <Comment key={comment.id} subject={subject} comment={comment} />
          ))}
          <ForMembers otherwise={!comments.length && <Text c="dimmed">No comments yet.</Text>}>
            <NewComment subject={subject} />
          </ForMembers>
        </>
      )}
    </Loaded>
  );
}

/** On the subject's own page. */
export function Comments({ subject }: { subject: Subject }) {
  return (
    <Section title="Comments">
      <Thread subject={subject} />
    </Section>
  );
}

/** On a page of many subjects. They are loaded when it is opened. */
export function FoldedComments({ subject, total }: { subject: Subject; total: number }) {
  const [opened, { toggle }] = useDisclosure();
  if (!useIsMember() && !total) return null;
  return (
    <>
      <Button variant="subtle" size="compact-xs" w="fit-content" aria-expanded={opened} onClick={toggle}>
        {total ? count(total, "comment") : "Comment"}
      </Button>
      {opened && (
        <Card>
          <Thread subject={subject} />
        </Card>
      )}
    </>
  );
}
