export default function PeopleTab() {
  return null;
}
